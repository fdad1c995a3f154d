from localjudge.compare.difference import describe as describe  # a promised import

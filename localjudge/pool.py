from localjudge.run.pool import Pool as Pool  # a promised import

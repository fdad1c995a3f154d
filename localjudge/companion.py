from localjudge.find.companion import short_name as short_name  # a promised import

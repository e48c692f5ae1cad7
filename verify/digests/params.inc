{"params_symmetric", "f0637ce8980e02c6"},
{"params_asymmetric", "e5603046bd58b80c"},
{"params_microscaled", "d841328ffbac6587"},

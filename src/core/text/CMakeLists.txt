add_module(text USES base gputraits_cjson)

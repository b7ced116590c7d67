add_module(base USES m)

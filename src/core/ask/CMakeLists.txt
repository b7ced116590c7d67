add_module(ask USES survey)

add_module(terminal USES text system)

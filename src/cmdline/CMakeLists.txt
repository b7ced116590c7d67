add_module(cmdline USES terminal)

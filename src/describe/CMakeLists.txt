add_module(describe USES files)

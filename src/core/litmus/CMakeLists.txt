add_module(litmus USES base report)

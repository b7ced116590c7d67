add_module(gather USES advice files store)

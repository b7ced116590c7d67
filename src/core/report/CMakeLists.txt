add_module(report USES text catalogue)

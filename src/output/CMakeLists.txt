add_module(output USES compare litmus advice files terminal)
embed_files(output templates/table.h templates/table.rs)

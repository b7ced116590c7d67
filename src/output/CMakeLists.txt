add_module(output USES compare litmus advice files terminal)
gputraits_embed_files(output templates/table.h templates/table.rs)

add_module(html USES output fleet)
gputraits_embed_files(html head.html style.css)

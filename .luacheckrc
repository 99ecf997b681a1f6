std = "lua54"
max_line_length = 100
exclude_files = { "build" }
read_globals = { "kanalyze" }
files["editors"] = { std = "luajit", read_globals = { "vim" } }
files["tests/full/Inputs"] = { std = "luajit", globals = { "vim" } }

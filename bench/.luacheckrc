std = "luajit"
include_files = { "lua/*.lua", "lua/held_out/*.lua" }
read_globals = { "host", "scheduler" }

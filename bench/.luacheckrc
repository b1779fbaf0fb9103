std = "luajit"
include_files = { "lua/*.lua", "lua/held_out/*.lua", "lua/recast/*.lua", "lua/rewritten/*.lua" }
read_globals = { "host", "scheduler" }

std = "luajit"
include_files = { "lua/*.lua", "lua/independent/*.lua", "lua/recast/*.lua", "lua/rewritten/*.lua" }
read_globals = { "host", "scheduler" }

std = "luajit"
include_files = { "lua/**/*.lua" }
read_globals = { "host", "scheduler", "tasks" }

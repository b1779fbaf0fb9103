-- The scheduler of the games. A task is a coroutine, and so is each branch of a race. A branch that has lost is
-- never resumed again.

local wrap, yield, host_play = coroutine.wrap, coroutine.yield, host.play

---@class Task
---@field resume function|false
---@field due integer the frame that ends its sleep
---@field covered boolean
---@field missed boolean whether its wait ended while it was covered

local tasks = { HIT = 0, BOMB = 1, ENTERED = 2, LEFT = 3, KILLED = 4, COLLECTED = 5 }
local KINDS_OF_NOTICE = 6

local frame, tickets = 0, 0
---@type Task
local current
---@type table<integer, Task[]>
local calendar = {}
---@type table<integer, Task>
local playing = {}
---@type table<integer, Task[]>
local listeners = {}
---@type Task[][]
local spares = {}

---@param task Task
---@param ... any
local function run(task, ...)
    local resume = task.resume
    if task.covered then
        task.missed = true
    elseif resume then
        local outer = current
        current = task
        resume(...)
        current = outer
    end
end

---@param lists table<integer, Task[]>
---@param key integer
---@param task Task
local function add(lists, key, task)
    local list = lists[key]
    if not list then
        list = table.remove(spares) or {}
        lists[key] = list
    end
    list[#list + 1] = task
end

---@param list Task[]
local function recycle(list)
    for i = #list, 1, -1 do
        list[i] = nil
    end
    spares[#spares + 1] = list
end

--- Gives it its first turn at once.
---@param body function
---@param ... any
---@return Task
local function spawn(body, ...)
    local task = { resume = wrap(body), due = 0, covered = false, missed = false }
    run(task, ...)
    return task
end
tasks.spawn = spawn

---@param frames integer
function tasks.sleep(frames)
    current.due = frame + frames
    add(calendar, frame + frames, current)
    yield()
end

---@param frames integer
function tasks.play(frames)
    tickets = tickets + 1
    playing[tickets] = current
    host_play(frames, tickets)
    yield()
end

---@param about integer
---@param key integer
---@return integer amount
function tasks.next(about, key)
    add(listeners, key * KINDS_OF_NOTICE + about, current)
    return yield()
end

--- Both branches must wait before they end.
---@param first function
---@param second function
function tasks.race(first, second)
    local parent, one, two = current, nil, nil -- luacheck: ignore 331
    ---@param body function
    local function branch(body)
        body()
        one.resume, two.resume = false, false
        run(parent)
    end
    one = spawn(branch, first)
    two = spawn(branch, second)
    yield()
end

--- Runs `body` while the task's time stands still.
---@param task Task
---@param body function
function tasks.interrupt(task, body)
    local since, was_due = frame, task.due
    task.covered = true
    if was_due > frame then
        task.due = -1
    end
    spawn(function()
        body()
        task.covered = false
        if was_due > since then
            task.due = was_due + frame - since
            add(calendar, task.due, task)
        elseif task.missed then
            task.missed = false
            run(task)
        end
    end)
end

function tasks.begin()
    frame = frame + 1
end

---@param ticket integer
function tasks.finish(ticket)
    local task = playing[ticket]
    playing[ticket] = nil
    run(task)
end

function tasks.run_due()
    local due = calendar[frame]
    if due then
        calendar[frame] = nil
        for i = 1, #due do
            if due[i].due == frame then
                run(due[i])
            end
        end
        recycle(due)
    end
end

---@param about integer
---@param key integer
---@param amount integer
function tasks.deliver(about, key, amount)
    local topic = key * KINDS_OF_NOTICE + about
    local waiting = listeners[topic]
    if waiting then
        listeners[topic] = nil
        for i = 1, #waiting do
            run(waiting[i], amount)
        end
        recycle(waiting)
    end
end

return tasks

-- A script is a coroutine. It yields nothing to go on in the next step, or a time in seconds to sleep until then.
-- It yields or returns LEAVE when the scheduler is to forget it.

local STEPS_PER_SECOND, EARLY_SECONDS = ...
local ceil, wrap = math.ceil, coroutine.wrap

local scheduler = { LEAVE = false }

local frame = 0
---@type function[]
local ready = {}
---@type table<integer, function[]>
local calendar = {}

---@param script function
---@param wake_frame integer
local function book(script, wake_frame)
    local due = calendar[wake_frame]
    if due then
        due[#due + 1] = script
    else
        calendar[wake_frame] = { script }
    end
end

---@param script function
---@param deadline number
local function sleep(script, deadline)
    book(script, ceil((deadline - EARLY_SECONDS) * STEPS_PER_SECOND))
end

---@return number seconds
function scheduler.now()
    return frame / STEPS_PER_SECOND
end

--- Gives the first turn at once, which saves a closure to hold the arguments. It counts as part of the coming step.
---@param body function
---@param ... any
function scheduler.start(body, ...)
    local script = wrap(body)
    local deadline = script(...)
    if deadline then
        sleep(script, deadline)
    elseif deadline == nil then
        book(script, frame + 1)
    end
end

function scheduler.step()
    local count = #ready
    local due = calendar[frame]
    if due then
        calendar[frame] = nil
        for i = 1, #due do
            ready[count + i] = due[i]
        end
        count = count + #due
    end

    local kept = 0
    for i = 1, count do
        local script = ready[i]
        local deadline = script()
        if deadline == nil then
            kept = kept + 1
            ready[kept] = script
        elseif deadline then
            sleep(script, deadline)
        end
    end
    for i = count, kept + 1, -1 do
        ready[i] = nil
    end
    frame = frame + 1
end

return scheduler

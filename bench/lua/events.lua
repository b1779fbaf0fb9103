local score, resume, running, yield = host.score, coroutine.resume, coroutine.running, coroutine.yield

local LEAVE = scheduler.LEAVE

local scripts = {}

---@type table<integer, thread>
local listeners = {}

---@param actor integer
---@return integer damage
local function next_hit(actor)
    listeners[actor] = running()
    return yield(LEAVE)
end

---@param actor integer
function scripts.endure(actor)
    local taken = 0
    while true do
        taken = taken + next_hit(actor)
        score(actor, taken)
    end
end

---@param target integer
---@param damage integer
function scripts.hit(target, damage)
    local listener = listeners[target]
    if listener then
        listeners[target] = nil
        assert(resume(listener, damage))
    end
end

return scripts

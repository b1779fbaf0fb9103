local animate, score, now, yield = host.animate, host.score, scheduler.now, coroutine.yield
local min = math.min

local scripts = {}

---@param actor integer
---@param lull number
---@param raids integer
---@return boolean
function scripts.lair(actor, lull, raids)
    local deadline = now() + lull
    yield(deadline)
    for left = raids - 1, 1, -1 do
        score(actor, left)
        lull = min(lull * 2, 14400)
        deadline = deadline + lull
        yield(deadline)
    end
    animate(actor)
    score(actor, 50)
    return scheduler.LEAVE
end

return scripts

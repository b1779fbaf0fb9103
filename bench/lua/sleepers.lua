local score, now, yield = host.score, scheduler.now, coroutine.yield

local scripts = {}

---@param actor integer
---@return boolean
function scripts.sleep(actor)
    yield(now() + 3600)
    score(actor, 1)
    return scheduler.LEAVE
end

return scripts

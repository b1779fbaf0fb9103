local score, now, yield = host.score, scheduler.now, coroutine.yield

local scripts = {}

---@param actor integer
---@return boolean
function scripts.sleep(actor)
    yield(now() + 3600)
    score(actor, 1)
    return scheduler.LEAVE
end

---@param actor integer
---@param period number
function scripts.regrow(actor, period)
    local deadline, harvests = now(), 0
    while true do
        deadline = deadline + period
        yield(deadline)
        harvests = harvests + 1
        score(actor, harvests)
    end
end

return scripts

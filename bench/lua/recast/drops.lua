local destroy, score, walk, now, yield = host.destroy, host.score, host.walk, scheduler.now, coroutine.yield

local scripts = {}

---@param actor integer
---@param value integer
---@param airtime number
---@return boolean
function scripts.coin(actor, value, airtime)
    local deadline = now()
    while airtime > 0.06 do
        walk(actor, airtime * 3)
        deadline = deadline + airtime
        yield(deadline)
        airtime = airtime * 0.65
    end
    score(actor, value)
    deadline = deadline + 0.5
    yield(deadline)
    for _ = 1, 3 do
        score(actor, -1)
        deadline = deadline + 0.07
        yield(deadline)
        score(actor, 1)
        deadline = deadline + 0.12
        yield(deadline)
    end
    destroy(actor)
    return scheduler.LEAVE
end

return scripts

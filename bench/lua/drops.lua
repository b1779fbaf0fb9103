local destroy, score, now, yield = host.destroy, host.score, scheduler.now, coroutine.yield

local scripts = {}

---@param actor integer
---@return boolean
function scripts.mine(actor)
    local deadline = now()
    for _ = 1, 10 do
        score(actor, 1)
        deadline = deadline + 0.1
        yield(deadline)
    end
    destroy(actor)
    return scheduler.LEAVE
end

---@param actor integer
---@param count integer
---@param gap number
---@return boolean
function scripts.scatter(actor, count, gap)
    local deadline, total = now(), 0
    for i = 1, count do
        total = total + i
        score(actor, total)
        deadline = deadline + gap
        yield(deadline)
    end
    destroy(actor)
    return scheduler.LEAVE
end

return scripts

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

return scripts

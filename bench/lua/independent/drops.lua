local destroy, score, walk, now, yield = host.destroy, host.score, host.walk, scheduler.now, coroutine.yield

local scripts = {}

---@param actor integer
---@param fuse number
---@param bursts integer
---@return boolean
function scripts.firework(actor, fuse, bursts)
    local deadline = now() + fuse
    yield(deadline)
    for burst = 1, bursts do
        walk(actor, 6 / burst)
        deadline = deadline + 0.18
        yield(deadline)
        for spark = 0, burst - 1 do
            score(actor, 10 - spark)
            deadline = deadline + 0.06
            yield(deadline)
        end
    end
    destroy(actor)
    return scheduler.LEAVE
end

return scripts

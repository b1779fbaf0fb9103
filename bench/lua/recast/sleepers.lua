local animate, score, now, yield = host.animate, host.score, scheduler.now, coroutine.yield

local scripts = {}

---@param actor integer
---@param first_eruption number
---@param power integer
function scripts.geyser(actor, first_eruption, power)
    local deadline = now() + first_eruption
    while true do
        yield(deadline)
        animate(actor)
        deadline = deadline + 8
        yield(deadline)
        score(actor, power)
        deadline = deadline + power * 1500
    end
end

return scripts

local animate, destroy, score, now, yield = host.animate, host.destroy, host.score, scheduler.now, coroutine.yield

local scripts = {}

---@param actor integer
---@param stage integer
---@param seconds number
local function grow(actor, stage, seconds)
    local frame = animate(actor)
    yield(now() + seconds * stage)
    score(actor, frame + stage)
end

---@param actor integer
---@param stages integer
---@param seconds number
---@return boolean
function scripts.ripen(actor, stages, seconds)
    for stage = 1, stages do
        grow(actor, stage, seconds)
    end
    destroy(actor)
    return scheduler.LEAVE
end

return scripts

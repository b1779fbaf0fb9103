local animate, score, walk, yield = host.animate, host.score, host.walk, coroutine.yield

---@class Gesture
---@field stride number
---@field frames integer

---@type Gesture[]
local RITE = {
    { stride = 1.5, frames = 36 },
    { stride = 0.25, frames = 84 },
    { stride = -0.5, frames = 28 },
    { stride = -1, frames = 55 },
}
---@type Gesture
local STAGGER = { stride = -3, frames = 45 }

local scripts = {}

---@param actor integer
---@param last integer
local function pose(actor, last)
    while animate(actor) < last do
        yield()
    end
end

---@param actor integer
---@param gesture Gesture
---@param hesitation integer
---@return boolean fumbled
local function perform(actor, gesture, hesitation)
    walk(actor, gesture.stride)
    local began = animate(actor)
    pose(actor, began + gesture.frames + hesitation)
    return began % 7 == 0
end

---@param actor integer
---@param hesitation integer
---@param sure boolean
---@return boolean completed
local function ritual(actor, hesitation, sure)
    for i = 1, #RITE do
        if perform(actor, RITE[i], hesitation) and not sure then
            return false
        end
        score(actor, 1)
    end
    return true
end

---@param actor integer
---@param hesitation integer
function scripts.summoning(actor, hesitation)
    local failures = 0
    while true do
        if ritual(actor, hesitation, failures >= 2) then
            score(actor, 100 - 30 * failures)
            failures = 0
        else
            failures = failures + 1
            perform(actor, STAGGER, 0)
        end
    end
end

return scripts

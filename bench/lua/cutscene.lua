local animate, score, yield = host.animate, host.score, coroutine.yield

local scripts = {}

---@param actor integer
---@param cue integer
local function await_cue(actor, cue)
    while animate(actor) < cue do
        yield()
    end
end

---@param actor integer
---@param cue integer
local function line(actor, cue)
    await_cue(actor, cue)
    score(actor, cue)
end

---@param actor integer
---@param opening integer
local function scene(actor, opening)
    line(actor, opening + 100)
    line(actor, opening + 200)
end

---@param actor integer
function scripts.play(actor)
    local opening = 0
    while true do
        scene(actor, opening)
        opening = opening + 200
    end
end

return scripts

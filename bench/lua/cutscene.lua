local animate, score, walk, yield = host.animate, host.score, host.walk, coroutine.yield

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

---@param actor integer
---@param cue integer
---@param stride number
---@return integer mark
local function speak(actor, cue, stride)
    walk(actor, stride)
    await_cue(actor, cue)
    return cue + 1
end

---@param actor integer
---@param mark integer
---@param gap integer
---@param stride number
---@return integer mark
local function verse(actor, mark, gap, stride)
    for number = 1, 3 do
        mark = speak(actor, mark + gap * number, stride)
    end
    return mark
end

---@param actor integer
---@param gap integer
---@param stride number
function scripts.rehearse(actor, gap, stride)
    local mark = 0
    while true do
        mark = verse(actor, mark, gap, stride)
        score(actor, mark)
    end
end

return scripts

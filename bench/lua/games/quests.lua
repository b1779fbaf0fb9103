local score, next_notice, race = host.score, tasks.next, tasks.race
local COLLECTED, ENTERED, KILLED, LEFT = tasks.COLLECTED, tasks.ENTERED, tasks.KILLED, tasks.LEFT

---@param actor integer
---@param region integer
---@param monster integer
---@param item integer
local function hunt(actor, region, monster, item)
    local completed = 0

    local function quest()
        for kill = 1, 3 do
            next_notice(KILLED, monster)
            score(actor, kill)
        end
        local found = 0
        while found < 5 do
            found = found + next_notice(COLLECTED, item)
        end
        completed = completed + 1
        score(actor, 100 * completed)
    end

    local function leaving()
        next_notice(LEFT, region)
        score(actor, -1)
    end

    while true do
        next_notice(ENTERED, region)
        race(quest, leaving)
    end
end

local game = {}

---@param actor integer
function game.start(actor)
    tasks.spawn(hunt, actor, actor % 100, actor * 7 % 250, actor * 13 % 400)
end

return game

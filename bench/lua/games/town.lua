local roll, score, walk = host.roll, host.score, host.walk
local play, sleep = tasks.play, tasks.sleep

local DAY = {
    { distance = 20, shifts = 3, wage = 5 },
    { distance = 45, shifts = 1, wage = 0 },
    { distance = 30, shifts = 4, wage = 7 },
}

---@type table<integer, integer>
local moods = {}
---@type table<integer, Task>
local lives = {}

---@param actor integer
local function live(actor)
    while true do
        moods[actor] = 0
        for i = 1, #DAY do
            local chore = DAY[i]
            play(chore.distance + roll(actor, 20))
            walk(actor, chore.distance)
            for _ = 1, chore.shifts do
                score(actor, chore.wage + moods[actor])
                sleep(30)
            end
        end
    end
end

local game = {}

---@param actor integer
function game.start(actor)
    lives[actor] = tasks.spawn(live, actor)
end

---@param actor integer
function game.greet(actor)
    tasks.interrupt(lives[actor], function()
        moods[actor] = moods[actor] + 1
        play(10)
        score(actor, moods[actor])
        sleep(15)
    end)
end

return game

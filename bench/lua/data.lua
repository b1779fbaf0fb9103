local GOODS = {
    "ore", "gem", "rope", "healing potion", "iron key", "torch", "apple", "wolf pelt", "arrow", "map of the mines",
}

local floor, sort, concat, format = math.floor, table.sort, table.concat, string.format

local scripts = {}

---@param seed integer
---@return integer
local function next_seed(seed)
    return seed * 16807 % 2147483647
end

---@param moves integer
---@return integer sum
function scripts.tally(moves)
    local cells, bag, seed = {}, {}, 1
    for _ = 1, moves do
        seed = next_seed(seed)
        local cell = seed % 100 * 65536 + floor(seed / 100) % 100
        local item = cells[cell]
        if item then
            cells[cell] = nil
            local name = GOODS[item + 1]
            bag[name] = (bag[name] or 0) + 1
        else
            cells[cell] = seed % #GOODS
        end
    end
    local sum = 0
    for cell, item in pairs(cells) do
        sum = sum + cell + item
    end
    for name, count in pairs(bag) do
        sum = sum + #name * count
    end
    return sum
end

---@param a { distance: integer }
---@param b { distance: integer }
---@return boolean
local function is_nearer(a, b)
    return a.distance < b.distance
end

---@param rounds integer
---@return integer sum
function scripts.rank(rounds)
    local seed, sum = 1, 0
    for _ = 1, rounds do
        local targets, threats = {}, {}
        for id = 0, 99 do
            seed = next_seed(seed)
            targets[id + 1] = { id = id, distance = seed, threat = seed % 1000 }
        end
        sort(targets, is_nearer)
        for i = 1, #targets do
            threats[i] = targets[i].threat
        end
        sort(threats)
        sum = sum + targets[1].id + targets[100].id + threats[51]
    end
    return sum
end

---@param receipts integer
---@return integer length
function scripts.describe(receipts)
    local seed, length = 1, 0
    for number = 0, receipts - 1 do
        local lines, names = { format("Receipt %05d\n", number) }, {}
        for line = 1, 10 do
            seed = next_seed(seed)
            local name = GOODS[seed % #GOODS + 1]
            lines[line + 1] = format("%s x%d: %d gold\n", name, seed % 20, seed % 5000)
            names[line] = name
        end
        lines[12] = concat(names, ", ")
        length = length + #concat(lines)
    end
    return length
end

return scripts

local scripts = {}

---@param last integer
---@return integer steps
function scripts.collatz_steps(last)
    local steps = 0
    for first = 1, last do
        local n = first
        while n ~= 1 do
            if n % 2 == 0 then
                n = n / 2
            else
                n = 3 * n + 1
            end
            steps = steps + 1
        end
    end
    return steps
end

return scripts

-- Lands each file below the date in its name, as Hive and Spark expect partitions.
--
--   IngestActions=Lua:date-from-name.lua
--
--   TargetUri/eu/orders_20260301.csv  becomes  TargetUri/dt=2026-03-01/eu/orders_20260301.csv
--
-- The year comes first: 20260301, 2026-03-01, 2026_03_01 or 2026.03.01, and a time may follow.
-- A file fails, and the others land, if its name has no such date, has two different ones, or has its year last.

local DAYS = { 31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31 }
local WITH_TIME = { [8] = true, [10] = true, [12] = true, [14] = true, [17] = true } -- From days to milliseconds.

-- Returns the date as YYYY-MM-DD, or nil if the calendar has no such day.
local function date_of(year, month, day)
  year, month, day = tonumber(year), tonumber(month), tonumber(day)
  local leap_day = (month == 2 and year % 4 == 0) and 1 or 0 -- That rule is enough for these years.
  if year > 1900 and year < 2100 and DAYS[month] and day >= 1 and day <= DAYS[month] + leap_day then
    return string.format("%04d-%02d-%02d", year, month, day)
  end
end

local function date_in(name)
  local found
  local function add(date)
    if date and found and date ~= found then
      error("the date of " .. name .. " is ambiguous: it could be " .. found .. " or " .. date)
    end
    found = date or found
  end

  for first, mark, second, year in name:gmatch("%f[%d](%d%d)([-_.])(%d%d)%2(%d%d%d%d)%f[%D]") do
    -- In 2026-03-01-2000, the last number is the time.
    local follows_a_year = name:find("%f[%d]%d%d%d%d%" .. mark .. first .. "%" .. mark .. second)
    if not follows_a_year and (date_of(year, first, second) or date_of(year, second, first)) then
      error("the date of " .. name .. " is ambiguous: with the year last, either the day or the month could be first")
    end
  end
  for year, _, month, day in name:gmatch("%f[%d](%d%d%d%d)([-_.])(%d%d?)%2(%d%d?)%f[%D]") do
    add(date_of(year, month, day))
  end
  for digits in name:gmatch("%d+") do
    if WITH_TIME[#digits] and digits:sub(9, 10) < "24" and digits:sub(11, 12) < "60" then
      add(date_of(digits:sub(1, 4), digits:sub(5, 6), digits:sub(7, 8)))
    end
  end
  return found or error(name .. " has no date such as 20260301 or 2026-03-01 in its name")
end

function handler(config, document, params)
  if params.TYPE == "DELETE" then return true end -- A delete goes to where the file landed.

  local target = config:getValue(params.SECTION, "TargetUri", ""):gsub("/$", "") .. "/"
  local reference = document:getReference()
  if target == "/" then error("TargetUri is missing; add it under [" .. params.SECTION .. "]") end
  -- An earlier script may have placed the file already.
  local path = reference:sub(1, #target) == target and reference:sub(#target + 1) or params.RELATIVE_PATH
  if not path or path == "" then
    error(reference .. " is not below TargetUri; put Lua:hdfs-reference.lua before this script")
  end
  document:setReference(target .. "dt=" .. date_in(path:match("[^/]*$")) .. "/" .. path)
  return true
end

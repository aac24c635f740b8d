-- Serves requests, and never forgets a session.
--
--   dragnet-lua sessions.lua [REQUESTS]
local sessions = {}

local function render(user)
  local rows = {}
  for i = 1, 4 do
    rows[i] = user .. " row " .. i
  end
  return table.concat(rows, "\n")
end

local function remember(id, page)
  sessions[#sessions + 1] = page:rep(4) .. id
end

local function serve(id)
  local page = render("user" .. id % 100)
  remember(id, page)
  return #page
end

local bytes = 0
dragnet.mark("serving")
for id = 1, tonumber(arg[1] or 300000) do
  bytes = bytes + serve(id)
end
print(bytes .. " bytes served")

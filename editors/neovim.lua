-- Starts kanalyze for kernels and shaders. Copy it to ~/.config/nvim/plugin/kanalyze.lua.
-- It needs Neovim 0.7 or later, and no plugin.
local PATTERNS = { "*.cl", "*.clh", "*.hip", "*.cu", "*.hlsl", "*.hlsli", "*.fx", "*.glsl",
    "*.comp", "*.frag", "*.vert", "kanalyze.lua" }

local client_id

---@param event {buf: integer}
local function attach(event)
    if not client_id or not vim.lsp.get_client_by_id(client_id) then
        local start = vim.lsp.start or vim.lsp.start_client
        client_id = start({ name = "kanalyze", cmd = { "kanalyze", "lsp" } })
    end
    if not client_id then
        return
    end
    vim.lsp.buf_attach_client(event.buf, client_id)
    vim.keymap.set("n", "K", vim.lsp.buf.hover, { buffer = event.buf })
    vim.api.nvim_create_autocmd({ "CursorHold", "InsertLeave", "BufWritePost" }, {
        group = vim.api.nvim_create_augroup("kanalyze" .. event.buf, {}),
        buffer = event.buf,
        callback = function()
            vim.lsp.codelens.refresh()
        end,
    })
end

vim.api.nvim_create_autocmd({ "BufReadPost", "BufNewFile" }, {
    pattern = PATTERNS,
    callback = attach,
})

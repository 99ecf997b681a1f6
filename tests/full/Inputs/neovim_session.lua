-- Edits the kernel that Neovim has open, and never saves it.
local PATIENCE_MILLISECONDS = 20000

local function await(what, wanted)
    assert(vim.wait(PATIENCE_MILLISECONDS, function()
        return wanted(vim.diagnostic.get(0))
    end, 10), what .. ": " .. vim.inspect(vim.diagnostic.get(0)))
end

local function none(diagnostics)
    return #diagnostics == 0
end

local function ask(method, params)
    return vim.lsp.buf_request_sync(0, method, params, PATIENCE_MILLISECONDS)[1].result
end

local function set_third_line(text)
    vim.api.nvim_buf_set_lines(0, 2, 3, true, { text })
end

local function session()
    local store = vim.api.nvim_buf_get_lines(0, 2, 3, true)[1]
    await("the server starts", function()
        return vim.lsp.buf.server_ready() and next(vim.lsp.buf_get_clients(0))
    end)
    local document = vim.lsp.util.make_text_document_params(0)
    local title = ask("textDocument/codeLens", { textDocument = document })[1].command.title
    assert(title:find("^HD 5870: limited by"), title)
    local hover = ask("textDocument/hover",
        { textDocument = document, position = { line = 1, character = 8 } })
    assert(hover.contents.value:find("MUL"), hover.contents.value)

    set_third_line("")
    await("the finding comes", function(found)
        return #found == 1 and found[1].code == "no-effect" and found[1].lnum == 0
    end)
    set_third_line(store)
    await("the finding goes", none)

    -- Neovim turns the protocol's UTF-16 columns back into bytes.
    local before = "    /* żółw 🐢 */ v[0] = "
    set_third_line(before .. "nope;")
    await("the error is under its word", function(found)
        return #found == 1 and found[1].col == #before and found[1].end_col == #before + 4
    end)
    vim.api.nvim_buf_set_text(0, 2, #before, 2, #before + 4, { "x" })
    await("the error goes", none)
    vim.fn.writefile({ "yes" }, "finished")
end

local passed, problem = pcall(session)
io.stderr:write(passed and "" or problem)
vim.cmd(passed and "qall!" or "cquit")

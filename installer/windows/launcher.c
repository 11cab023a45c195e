/* Runs the bundled Python in this process, so that the taskbar and Task Manager show Kenzan and not Python. */
#define _WIN32_WINNT 0x0A00
#include <windows.h>
#include <shellapi.h>
#include <stdio.h>
#include <stdlib.h>
#include <wchar.h>

#ifdef WINDOWED
#define FOLDERS_UP 1
#else
#define FOLDERS_UP 2
#endif

typedef int (*PythonMain)(int, wchar_t **);

static int complain(const wchar_t *path, int arguments) {
#ifdef WINDOWED
    /* With arguments, this may be a scheduled task, where nobody would answer. */
    if (arguments == 1) {
        WORD language = PRIMARYLANGID(GetUserDefaultUILanguage());
        const wchar_t *text =
            language == LANG_JAPANESE
                ? L"Kenzan のファイルが足りません。zip は「すべて展開」してから起動するか、再インストールしてください。"
            : language == LANG_KOREAN
                ? L"Kenzan의 파일이 부족합니다. zip의 압축을 모두 푼 뒤 실행하거나 다시 설치하세요."
                : L"Some of Kenzan's files are missing. Extract the whole zip before starting it, or install again.";
        MessageBoxW(NULL, text, L"Kenzan", MB_ICONERROR);
    }
#endif
    fwprintf(stderr, L"Cannot load %ls\n", path);
    return 1;
}

static int launch(void) {
    static wchar_t path[32768];
    int count;
    wchar_t **given = CommandLineToArgvW(GetCommandLineW(), &count);
    GetModuleFileNameW(NULL, path, 32700);
    for (int up = 0; up < FOLDERS_UP; up++) {
        wchar_t *slash = wcsrchr(path, L'\\');
        if (slash) *slash = 0;
    }
    wcscat(path, L"\\runtime");
    /* Extension modules find OpenSSL and the C++ runtime there, and nothing is loaded from the data's folder. */
    SetDllDirectoryW(path);
    AddDllDirectory(path);
    wcscat(path, L"\\python314.dll");
    HMODULE python = LoadLibraryExW(path, NULL, LOAD_WITH_ALTERED_SEARCH_PATH);
    if (!python) return complain(path, count);

    wchar_t *first[] = {given[0], L"-B", L"-m", L"start"};
    wchar_t **words = calloc(count + ARRAYSIZE(first), sizeof *words);
    memcpy(words, first, sizeof first);
    memcpy(words + ARRAYSIZE(first), given + 1, (count - 1) * sizeof *words);
    return ((PythonMain)(void *)GetProcAddress(python, "Py_Main"))(count - 1 + ARRAYSIZE(first), words);
}

#ifdef WINDOWED
int WINAPI wWinMain(HINSTANCE instance, HINSTANCE previous, PWSTR line, int show) { return launch(); }
#else
int wmain(void) { return launch(); }
#endif

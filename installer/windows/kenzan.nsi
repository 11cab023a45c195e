; The installer, for the current user alone. packing/windows.py defines the names in capitals.
Target amd64-unicode
!if ${COMPRESSED} = 1
  SetCompressor /SOLID lzma
!else
  SetCompress off
!endif
!include MUI2.nsh
!include LogicLib.nsh
!include WinVer.nsh

Name "Kenzan"
BrandingText "Kenzan ${VERSION}"
OutFile "${OUT}"
RequestExecutionLevel user
ManifestDPIAware true

!define ENTRY "Software\Microsoft\Windows\CurrentVersion\Uninstall\Kenzan"
!define CLASSES "Software\Classes"
!define OPEN '"$INSTDIR\Kenzan.exe" "%1"'
; Exit statuses. NSIS itself uses 1 for Cancel and 2 for a failure.
!define IS_RUNNING 3
!define OLD_WINDOWS 4

InstallDir "$LOCALAPPDATA\Programs\Kenzan"
InstallDirRegKey HKCU "${ENTRY}" InstallLocation

VIProductVersion "${NUMBERS}"
VIAddVersionKey /LANG=0 ProductName "Kenzan"
VIAddVersionKey /LANG=0 ProductVersion "${VERSION}"
VIAddVersionKey /LANG=0 FileVersion "${VERSION}"
VIAddVersionKey /LANG=0 FileDescription "Kenzan Setup"
VIAddVersionKey /LANG=0 LegalCopyright ""

!define MUI_ICON "${PARTS}/kenzan.ico"
!define MUI_UNICON "${PARTS}/kenzan.ico"
!define MUI_WELCOMEFINISHPAGE_BITMAP "${PARTS}/banner.bmp"
!define MUI_WELCOMEPAGE_TEXT "$(Welcome)"
!define MUI_FINISHPAGE_RUN "$INSTDIR\Kenzan.exe"
!define MUI_UNCONFIRMPAGE_TEXT_TOP "$(WhatStays)"
!insertmacro MUI_PAGE_WELCOME
!insertmacro MUI_PAGE_INSTFILES
!insertmacro MUI_PAGE_FINISH
!insertmacro MUI_UNPAGE_CONFIRM
!insertmacro MUI_UNPAGE_INSTFILES

; The language is that of Windows, or else the first.
!insertmacro MUI_LANGUAGE English
!insertmacro MUI_LANGUAGE Japanese
!insertmacro MUI_LANGUAGE Korean

!macro Text name english japanese korean
  LangString ${name} ${LANG_ENGLISH} "${english}"
  LangString ${name} ${LANG_JAPANESE} "${japanese}"
  LangString ${name} ${LANG_KOREAN} "${korean}"
!macroend
!insertmacro Text Welcome \
  "Kenzan ${VERSION} will be installed for you alone. It needs no administrator and no network.$\r$\n$\r$\nAn older version is replaced. Your settings and projects stay." \
  "Kenzan ${VERSION} を、このユーザー用にインストールします。管理者権限もネットワークも不要です。$\r$\n$\r$\n古いバージョンは置き換えられます。設定とプロジェクトはそのまま残ります。" \
  "Kenzan ${VERSION} 버전을 현재 사용자용으로 설치합니다. 관리자 권한과 네트워크는 필요 없습니다.$\r$\n$\r$\n이전 버전은 교체됩니다. 설정과 프로젝트는 그대로 남습니다."
!insertmacro Text WhatStays \
  "Kenzan will be removed. Your settings and projects stay." \
  "Kenzan を削除します。設定とプロジェクトは残ります。" \
  "Kenzan을 제거합니다. 설정과 프로젝트는 남습니다."
!insertmacro Text Running \
  "Kenzan is running. Save your work, close Kenzan, and press Retry." \
  "Kenzan が起動しています。作業を保存して Kenzan を閉じてから、「再試行」を押してください。" \
  "Kenzan이 실행 중입니다. 작업을 저장하고 Kenzan을 닫은 뒤 [다시 시도]를 누르세요."
!insertmacro Text OldWindows \
  "Kenzan needs Windows 10 (1809) or later." \
  "Kenzan には Windows 10 (1809) 以降が必要です。" \
  "Kenzan은 Windows 10(1809) 이상이 필요합니다."
!insertmacro Text Project "Kenzan project" "Kenzan プロジェクト" "Kenzan 프로젝트"

; A loaded DLL cannot be opened for writing. That finds the window and a scheduled command alike.
!macro WaitUntilClosed folder
  ${DoWhile} ${FileExists} "${folder}\runtime\python314.dll"
    ClearErrors
    FileOpen $0 "${folder}\runtime\python314.dll" a
    ${IfNot} ${Errors}
      FileClose $0
      ${Break}
    ${EndIf}
    ${If} ${Cmd} `MessageBox MB_RETRYCANCEL|MB_ICONEXCLAMATION "$(Running)" /SD IDCANCEL IDCANCEL`
      SetErrorLevel ${IS_RUNNING}
      Quit
    ${EndIf}
  ${Loop}
!macroend

; Adds Kenzan to "Open with", and leaves the program that a double-click starts as it is.
!macro Offer ending
  WriteRegStr HKCU "${CLASSES}\Applications\Kenzan.exe\SupportedTypes" "${ending}" ""
!macroend

!macro TellExplorer
  System::Call "shell32::SHChangeNotify(i 0x08000000, i 0, p 0, p 0)"
!macroend

Function .onInit
  ${IfNot} ${AtLeastBuild} 17763
    MessageBox MB_ICONSTOP "$(OldWindows)" /SD IDOK
    SetErrorLevel ${OLD_WINDOWS}
    Quit
  ${EndIf}
FunctionEnd

Section
  ReadRegStr $1 HKCU "${ENTRY}" InstallLocation
  !insertmacro WaitUntilClosed $INSTDIR
  ${If} $1 != ""
  ${AndIf} ${FileExists} "$1\Uninstall.exe"
    ; Only the older uninstaller knows the older files. With _?= it runs in place, and so can be waited for.
    !insertmacro WaitUntilClosed $1
    ExecWait '"$1\Uninstall.exe" /S _?=$1'
    Delete "$1\Uninstall.exe"
    RMDir "$1"
  ${EndIf}

  SetOutPath "$INSTDIR"
  File /r "${FOLDER}/*"
  WriteUninstaller "$INSTDIR\Uninstall.exe"

  SetOutPath "$DOCUMENTS" ; where the shortcuts start
  CreateShortcut "$SMPROGRAMS\Kenzan.lnk" "$INSTDIR\Kenzan.exe"
  CreateShortcut "$DESKTOP\Kenzan.lnk" "$INSTDIR\Kenzan.exe"

  WriteRegStr HKCU "${CLASSES}\.kenzan" "" "Kenzan.Project"
  WriteRegStr HKCU "${CLASSES}\Kenzan.Project" "" "$(Project)"
  WriteRegStr HKCU "${CLASSES}\Kenzan.Project\DefaultIcon" "" "$INSTDIR\Kenzan.exe,0"
  WriteRegStr HKCU "${CLASSES}\Kenzan.Project\shell\open\command" "" '${OPEN}'
  WriteRegStr HKCU "${CLASSES}\Applications\Kenzan.exe\shell\open\command" "" '${OPEN}'
  !insertmacro Offer .xlsx
  !insertmacro Offer .xlsm
  !insertmacro Offer .xls
  !insertmacro Offer .csv

  WriteRegStr HKCU "${ENTRY}" DisplayName "Kenzan"
  WriteRegStr HKCU "${ENTRY}" DisplayVersion "${VERSION}"
  WriteRegStr HKCU "${ENTRY}" DisplayIcon "$INSTDIR\Kenzan.exe,0"
  WriteRegStr HKCU "${ENTRY}" InstallLocation "$INSTDIR"
  WriteRegStr HKCU "${ENTRY}" UninstallString '"$INSTDIR\Uninstall.exe"'
  WriteRegStr HKCU "${ENTRY}" QuietUninstallString '"$INSTDIR\Uninstall.exe" /S'
  WriteRegDWORD HKCU "${ENTRY}" EstimatedSize ${KILOBYTES}
  WriteRegDWORD HKCU "${ENTRY}" NoModify 1
  WriteRegDWORD HKCU "${ENTRY}" NoRepair 1
  !insertmacro TellExplorer
SectionEnd

Section Uninstall
  !insertmacro WaitUntilClosed $INSTDIR
  !include "${REMOVAL}"
  Delete "$INSTDIR\Uninstall.exe"
  RMDir "$INSTDIR"
  Delete "$SMPROGRAMS\Kenzan.lnk"
  Delete "$DESKTOP\Kenzan.lnk"

  ReadRegStr $0 HKCU "${CLASSES}\.kenzan" ""
  ${If} $0 == "Kenzan.Project"
    DeleteRegKey HKCU "${CLASSES}\.kenzan"
  ${EndIf}
  DeleteRegKey HKCU "${CLASSES}\Kenzan.Project"
  DeleteRegKey HKCU "${CLASSES}\Applications\Kenzan.exe"
  DeleteRegKey HKCU "${ENTRY}"
  !insertmacro TellExplorer
SectionEnd

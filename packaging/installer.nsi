; Installs the bundle for the current user. installer.py runs this, and writes the two lists of files.
Target amd64-unicode
RequestExecutionLevel user
ManifestDPIAware true
Name famgui
OutFile "${OUTPUT}"
InstallDir "$LOCALAPPDATA\Programs\famgui"
!define ENTRY "Software\Microsoft\Windows\CurrentVersion\Uninstall\famgui"
InstallDirRegKey HKCU "${ENTRY}" InstallLocation
BrandingText "famgui ${VERSION}"
VIProductVersion "${VERSION}.0"
VIAddVersionKey /LANG=0 ProductName famgui
VIAddVersionKey /LANG=0 FileDescription "famgui setup"
VIAddVersionKey /LANG=0 FileVersion "${VERSION}"
VIAddVersionKey /LANG=0 LegalCopyright GPL-3.0-or-later

!include MUI2.nsh
!include LogicLib.nsh
!define MUI_ICON "${ICON}"
!define MUI_UNICON "${ICON}"
!define MUI_FINISHPAGE_RUN "$INSTDIR\famgui.exe"
!define MUI_UNCONFIRMPAGE_TEXT_TOP "$(WhatStays)"
!insertmacro MUI_PAGE_DIRECTORY
!insertmacro MUI_PAGE_INSTFILES
!insertmacro MUI_PAGE_FINISH
!insertmacro MUI_UNPAGE_CONFIRM
!insertmacro MUI_UNPAGE_INSTFILES
!insertmacro MUI_LANGUAGE English
!insertmacro MUI_LANGUAGE German
!insertmacro MUI_LANGUAGE Spanish

; The German and Spanish are model-written.
LangString WhatStays ${LANG_ENGLISH} "This removes the program. Your photos, and your library with all names and corrections, stay."
LangString WhatStays ${LANG_GERMAN} "Das Programm wird entfernt. Die Fotos und die Bibliothek mit allen Namen und Korrekturen bleiben."
LangString WhatStays ${LANG_SPANISH} "Se quitará el programa. Las fotos y la biblioteca, con todos los nombres y correcciones, se conservan."
LangString StillOpen ${LANG_ENGLISH} "famgui is running. Close it, and try again."
LangString StillOpen ${LANG_GERMAN} "famgui läuft noch. Bitte schließen und erneut versuchen."
LangString StillOpen ${LANG_SPANISH} "famgui sigue abierto. Ciérralo e inténtalo de nuevo."

; A program that is running cannot be opened for writing.
!macro WaitUntilClosed program
  ${DoWhile} ${FileExists} "$INSTDIR\${program}"
    ClearErrors
    FileOpen $0 "$INSTDIR\${program}" a
    ${IfNot} ${Errors}
      FileClose $0
      ${Break}
    ${EndIf}
    ${If} ${Cmd} `MessageBox MB_RETRYCANCEL|MB_ICONEXCLAMATION "$(StillOpen)" /SD IDCANCEL IDCANCEL`
      Abort
    ${EndIf}
  ${Loop}
!macroend

Section
  !insertmacro WaitUntilClosed famgui.exe
  !insertmacro WaitUntilClosed famgui.com
  ; Only the earlier version's uninstaller knows its files, and none of them may mix with ours.
  ReadRegStr $1 HKCU "${ENTRY}" InstallLocation
  ${If} $1 == $INSTDIR
  ${AndIf} ${FileExists} "$INSTDIR\uninstall-famgui.exe"
    ExecWait '"$INSTDIR\uninstall-famgui.exe" /S _?=$INSTDIR'
  ${EndIf}

  ; The uninstaller comes first, so that an installation that broke off can be removed.
  SetOutPath "$INSTDIR"
  WriteUninstaller "$INSTDIR\uninstall-famgui.exe"
  WriteRegStr HKCU "${ENTRY}" DisplayName famgui
  WriteRegStr HKCU "${ENTRY}" DisplayVersion "${VERSION}"
  WriteRegStr HKCU "${ENTRY}" DisplayIcon "$INSTDIR\famgui.exe"
  WriteRegStr HKCU "${ENTRY}" InstallLocation "$INSTDIR"
  WriteRegStr HKCU "${ENTRY}" UninstallString '"$INSTDIR\uninstall-famgui.exe"'
  WriteRegStr HKCU "${ENTRY}" QuietUninstallString '"$INSTDIR\uninstall-famgui.exe" /S'
  WriteRegDWORD HKCU "${ENTRY}" EstimatedSize ${KILOBYTES}
  WriteRegDWORD HKCU "${ENTRY}" NoModify 1
  WriteRegDWORD HKCU "${ENTRY}" NoRepair 1
  !include /CHARSET=UTF8 "${LISTS}/install.nsh"
  SetOutPath "$INSTDIR"
  CreateShortcut "$SMPROGRAMS\famgui.lnk" "$INSTDIR\famgui.exe"
SectionEnd

; Each file by its name, and a folder only once it is empty: whatever else the user keeps there stays.
Section Uninstall
  !insertmacro WaitUntilClosed famgui.exe
  !insertmacro WaitUntilClosed famgui.com
  !include /CHARSET=UTF8 "${LISTS}/uninstall.nsh"
  Delete "$SMPROGRAMS\famgui.lnk"
  Delete "$INSTDIR\uninstall-famgui.exe"
  RMDir "$INSTDIR"
  DeleteRegKey HKCU "${ENTRY}"
SectionEnd

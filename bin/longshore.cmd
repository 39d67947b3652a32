@echo off
rem Starts the file-system connector on Windows, from the package. It is untested: see docs\how-to\windows.md.
rem
rem   JAVA_HOME  the Java to use, 17 or later; default: the java on the PATH
rem   JAVA_OPTS  JVM options
setlocal DisableDelayedExpansion

if not "%~1"=="filesystem" (
  echo longshore: only the file-system connector runs on Windows. Try: longshore filesystem --help 1>&2
  exit /b 2
)

set "LONGSHORE_JAR=%~dp0..\jars\connector-filesystem.jar"
if not exist "%LONGSHORE_JAR%" (
  echo longshore: jars\connector-filesystem.jar is missing. Run this file from the unpacked package. 1>&2
  exit /b 2
)

set "LONGSHORE_JAVA="
for %%j in (java.exe) do set "LONGSHORE_JAVA=%%~$PATH:j"
if defined JAVA_HOME set "LONGSHORE_JAVA=%JAVA_HOME%\bin\java.exe"
if not exist "%LONGSHORE_JAVA%" (
  echo longshore: java.exe was not found. Install Java 17 or later, or correct JAVA_HOME. 1>&2
  exit /b 2
)

rem The first word is cut from the whole line, because SHIFT would also split NAME=VALUE.
set LONGSHORE_ARGUMENTS=%*
set LONGSHORE_ARGUMENTS=%LONGSHORE_ARGUMENTS:*filesystem=%

"%LONGSHORE_JAVA%" --enable-native-access=ALL-UNNAMED %JAVA_OPTS% -jar "%LONGSHORE_JAR%" %LONGSHORE_ARGUMENTS%
exit /b %ERRORLEVEL%

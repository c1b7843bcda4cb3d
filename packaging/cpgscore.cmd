@echo off
rem Runs cpgscore on the Java runtime that came with it. The jar picks the JVM's options.
"%~dp0..\runtime\bin\java.exe" -jar "%~dp0..\cpgscore.jar" %*
exit /b %ERRORLEVEL%

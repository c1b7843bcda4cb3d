<?xml version="1.0"?>
<!DOCTYPE module PUBLIC "-//Checkstyle//DTD Checkstyle Configuration 1.3//EN"
  "https://checkstyle.org/dtds/configuration_1_3.dtd">
<!-- Layout belongs to google-java-format. These rules cover what a formatter cannot see. -->
<module name="Checker">
  <property name="charset" value="UTF-8"/>
  <module name="FileLength">
    <property name="max" value="500"/>
  </module>
  <module name="SuppressionSingleFilter">
    <property name="files" value="[/\\]test[/\\]"/>
    <property name="checks" value="MissingJavadocType"/>
  </module>
  <module name="TreeWalker">
    <module name="AvoidStarImport"/>
    <module name="UnusedImports"/>
    <module name="UnusedLocalVariable"/>
    <module name="NeedBraces"/>
    <module name="EmptyCatchBlock"/>
    <module name="EqualsHashCode"/>
    <module name="FallThrough"/>
    <module name="ModifierOrder"/>
    <module name="OneStatementPerLine"/>
    <module name="OneTopLevelClass"/>
    <module name="MultipleVariableDeclarations"/>
    <module name="SimplifyBooleanExpression"/>
    <module name="SimplifyBooleanReturn"/>
    <module name="StringLiteralEquality"/>
    <module name="TypeName"/>
    <module name="MethodName"/>
    <module name="MemberName"/>
    <module name="ParameterName"/>
    <module name="ConstantName"/>
    <module name="PackageName"/>
    <module name="MissingJavadocType"/>
    <module name="MethodLength">
      <property name="max" value="80"/>
    </module>
    <module name="TodoComment">
      <property name="format" value="\b(TODO|FIXME)\b"/>
    </module>
  </module>
</module>

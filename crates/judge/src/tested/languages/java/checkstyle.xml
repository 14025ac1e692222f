<?xml version="1.0"?>
<!DOCTYPE module PUBLIC "-//Checkstyle//DTD Checkstyle Configuration 1.3//EN"
    "https://checkstyle.org/dtds/configuration_1_3.dtd">
<!-- Likely mistakes, and the conventions that every Java course teaches. Nothing on layout or Javadoc. -->
<module name="Checker">
  <property name="severity" value="info"/>
  <module name="TreeWalker">
    <module name="StringLiteralEquality"><property name="severity" value="warning"/></module>
    <module name="EmptyStatement"><property name="severity" value="warning"/></module>
    <module name="EqualsHashCode"><property name="severity" value="warning"/></module>
    <module name="CovariantEquals"><property name="severity" value="warning"/></module>
    <module name="FallThrough"><property name="severity" value="warning"/></module>
    <module name="InnerAssignment"><property name="severity" value="warning"/></module>
    <module name="EmptyCatchBlock"><property name="severity" value="warning"/></module>
    <module name="UnusedLocalVariable"/>
    <module name="UnusedImports"/>
    <module name="RedundantImport"/>
    <module name="SimplifyBooleanExpression"/>
    <module name="SimplifyBooleanReturn"/>
    <module name="NeedBraces"/>
    <module name="ModifierOrder"/>
    <module name="ArrayTypeStyle"/>
    <module name="UpperEll"/>
    <module name="TypeName"/>
    <module name="MethodName"/>
    <module name="MemberName"/>
    <module name="ParameterName"/>
    <module name="LocalVariableName"/>
    <module name="ConstantName"/>
  </module>
</module>

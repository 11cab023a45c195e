<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-kenzan">
    <comment>Kenzan project</comment>
    <comment xml:lang="ja">Kenzan プロジェクト</comment>
    <comment xml:lang="ko">Kenzan 프로젝트</comment>
    <sub-class-of type="application/zip"/>
    <icon name="kenzan"/>
    <glob pattern="*.kenzan"/>
  </mime-type>
</mime-info>

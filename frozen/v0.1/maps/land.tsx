<?xml version="1.0" encoding="UTF-8"?>
<tileset version="1.10" name="land" tilewidth="16" tileheight="16" tilecount="9" columns="9">
 <image source="land.png" width="144" height="16"/>
 <tile id="2" type="Water"/>
 <tile id="3"><properties><property name="terrain" value="forest"/></properties></tile>
 <tile id="4"><objectgroup><object id="1" x="0" y="0" width="16" height="16"/></objectgroup></tile>
 <tile id="5" class="Gold Mine"><properties><property name="gold" type="int" value="700"/></properties></tile>
 <tile id="6"><properties><property name="collides" type="bool" value="true"/></properties></tile>
 <tile id="7" class="camp"/>
 <wangsets>
  <wangset name="Shore" type="corner" tile="-1">
   <wangcolor name="Grass"/>
   <wangcolor name="Shallow Water"/>
   <wangtile tileid="1" wangid="0,2,0,2,0,1,0,2"/>
  </wangset>
 </wangsets>
</tileset>

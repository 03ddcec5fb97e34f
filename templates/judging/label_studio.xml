<View>
  <Style>
    mark { padding: 0 .15em; color: inherit; font-weight: 600; }
    mark.head { background: #3b82f630; border-bottom: 2px solid #3b82f6; }
    mark.tail { background: #f59e0b38; border-bottom: 2px dashed #d98206; }
    .claim p { margin: .6em 0; font-size: 1.4rem; }
    .bag { max-height: 50vh; overflow-y: auto; font-size: 1.1rem; }
    .bag ol { padding-inline-start: 2.5em; list-style: decimal; }
    .bag li { margin: .5em 0; }
  </Style>
  <Header size="5" style="font-size: 1rem; font-weight: 400; margin: .5em 0" value="{{ question }}"/>
  <View className="claim"><HyperText name="claim" value="$claim" inline="true"/></View>
  <Header size="5" style="font-size: 1rem; font-weight: 400; margin: .5em 0" value="$definition"/>
  <View className="bag"><HyperText name="sentences" value="$sentences" inline="true"/></View>
  <Choices name="verdict" toName="sentences" choice="single-radio" showInline="true" required="true">{% for verdict in verdicts %}
    <Choice value="{{ verdict }}" hotkey="{{ verdict|first }}"/>{% endfor %}
  </Choices>
  <TextArea name="note" toName="sentences" placeholder="Note (optional)" maxSubmissions="1" editable="true"/>
  <Collapse>
    <Panel value="Guideline">{% for line in guideline %}
      <Header size="5" style="font-size: 1rem; font-weight: 400; margin: .5em 0" value="{{ line }}"/>{% endfor %}
    </Panel>
  </Collapse>
</View>
